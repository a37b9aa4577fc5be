// The files here are laid out by hand from the NXcanSAS definition. tools/check_nxcansas.py asks h5py and sasdata.
#include "core/io/measurements/nxcansas.hpp"
#include "core/io/hdf5/node.hpp"
#include "core/io/measurements/data_file.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using io::hdf5::Node;
using testing::DoubleEq;
using testing::ElementsAre;

Node add_array(const Node& group, const std::string& name, const std::vector<double>& values, const std::string& unit,
               std::vector<std::size_t> shape = {}) {
    if (shape.empty()) shape = {values.size()};
    return group.add_numbers(name, values, shape).with("units", {unit});
}

std::string file_with(const std::function<void(const Node&)>& fill) {
    const Node root = Node::create_file("f.h5");
    fill(root.add_group("entry").add_group("data").with("SAS_class", {"SASdata"}));
    return root.file_bytes();
}

TEST(NxcansasLayouts, UnitsScaleAndEdgesAreUsed) {
    const io::Measurement found =
        io::parse_measurement(file_with([](const Node& data) {
                                  add_array(data, "Q", {0.1, 0.3, 0.7}, "1/nm");
                                  add_array(data, "I", {300, 100}, "1/m/sr").with_numbers("scaling_factor", {2});
                              }),
                              "f.h5");
    EXPECT_THAT(found.q, ElementsAre(DoubleEq(0.02), DoubleEq(0.05)));
    EXPECT_THAT(found.intensity, ElementsAre(DoubleEq(6), DoubleEq(2)));
}

TEST(NxcansasLayouts, EachFrameIsAnEntry) {
    const io::Measurement found = io::parse_measurement(file_with([](const Node& data) {
                                                            data.with("I_axes", {"Time", "Q"});
                                                            add_array(data, "Time", {0, 5, 10}, "s");
                                                            add_array(data, "Q", {0.1, 0.2}, "1/angstrom");
                                                            add_array(data, "I", {1, 2, 3, 4, 5, 6}, "counts", {3, 2});
                                                        }),
                                                        "f.h5", 1);
    EXPECT_EQ(found.entries, 3);
    EXPECT_EQ(found.title, "Time 5 s");
    EXPECT_THAT(found.intensity, ElementsAre(3, 4));
}

TEST(NxcansasLayouts, AnImageKeepsItsResolutionAndItsMetadata) {
    const io::Measurement image{.qx = {0.1, 0.2, 0.1, 0.2},
                                .qy = {0, 0, 0.1, 0.1},
                                .intensity = {1, 2, 3, 4},
                                .dq_along = {0.01, 0.02, 0.03, 0.04},
                                .dq_across = {0.04, 0.03, 0.02, 0.01},
                                .metadata = {{"sample/thickness", "2", "mm", true}}};
    const std::string bytes = io::to_nxcansas(image, "f.h5");
    const io::Measurement found = io::parse_measurement(bytes, "f.h5");
    EXPECT_EQ(found.dq_across, image.dq_across);
    EXPECT_EQ(found.metadata, image.metadata);
    const Node data = Node::open_file(bytes, "f.h5").find("sasentry01/sasdata01").value();
    EXPECT_EQ(data.attribute("mask"), "Mask");
    EXPECT_EQ(data.find("Qx").value().attribute("units"), "1/angstrom");
    EXPECT_EQ(data.find("I").value().attribute("units"), "arbitrary");
    EXPECT_THAT(data.find("I").value().shape(), ElementsAre(2, 2));
}

}  // namespace
}  // namespace concord::test

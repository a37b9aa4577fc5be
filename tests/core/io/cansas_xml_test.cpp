#include "core/io/measurements/data_file.hpp"
#include "tests/support/on_devices.hpp"

namespace concord::test {
namespace {

using testing::HasSubstr;

io::Measurement read(const std::string& points, std::size_t entry = 0) {
    return io::parse_measurement("<?xml version=\"1.0\"?>\n<SASroot xmlns=\"x\"><SASentry><Title>T</Title><SASdata>\n" +
                                     points + "</SASdata></SASentry></SASroot>",
                                 "f.txt", entry);
}

TEST(CanSasXml, EachValueHasItsOwnUnitOrInheritsOne) {
    const io::Measurement found = read(
        R"(<Idata><Q unit="1/nm">5</Q><I unit="1/m">200</I><Idev>50</Idev><Qdev>1.25</Qdev></Idata>)"
        R"(<c:Idata><c:Q>0.25<!-- x --></c:Q><c:I unit="Counts">7</c:I><Idev><!-- none --></Idev><Qdev unit="nm-1">5</Qdev></c:Idata>)");
    EXPECT_EQ(io::to_csv(found), "q,I,dI,dq\n0.25,7,0,0.5\n0.5,2,0.5,0.125\n");
    EXPECT_EQ(found.title, "T");
}

TEST(CanSasXml, EntriesAreNumberedInDocumentOrder) {
    const std::string points =
        "<Idata><Q>1</Q><I>1</I></Idata></SASdata></SASentry><SASentry><SASdata><Idata><Q>2</Q><I>3</I><dQl>0.1</dQl></"
        "Idata>";
    EXPECT_EQ(io::to_csv(read(points, 1)), "q,I,slit_length,slit_width\n2,3,0.1,0\n");
    EXPECT_THAT(refusal([&] { read(points, 2); }), HasSubstr("there is no entry 2: the file has 2"));
}

TEST(CanSasXml, DamageIsRefusedWithItsLine) {
    EXPECT_THAT(refusal([] { read("\n<Idata><Q>1</Q><I>1,5</I></Idata>"); }), HasSubstr("f.txt:4: I holds '1,5'"));
    EXPECT_THAT(refusal([] { read(R"(<Idata><Q unit="deg">1</Q><I>1</I></Idata>)"); }),
                HasSubstr("f.txt:3: 'deg' is not a unit of q"));
    EXPECT_THAT(refusal([] { read("<Idata><Q>1"); }), HasSubstr("f.txt:3: the XML is damaged"));
    EXPECT_THAT(refusal([] { io::parse_measurement("<?xml version=\"1.0\"?><html/>", "f"); }), HasSubstr("not canSAS"));
}

}  // namespace
}  // namespace concord::test

// Devices, and the work on them that needs no study.
#include "app/devices/all_devices.hpp"
#include "conversions.hpp"
#include "core/arrays/expression/expression.hpp"
#include "core/base/text.hpp"
#include "core/study/array/array_task.hpp"
#include "core/study/runtime/device_list.hpp"
#include "core/verify/report.hpp"
#include "unlocked.hpp"
#include "watched_runtime.hpp"

namespace concord::python {
namespace {

nb::object list_devices() {
    Json list;
    {
        const Unlocked unlocked;
        list = study::device_list(app::all_devices());
    }
    return to_python(list);
}

nb::tuple compute_array(WatchedRuntime& watched, const std::string& expression,
                        const std::map<std::string, DenseArray>& given) {
    arrays::NamedArrays named;
    for (const auto& [name, array] : given) {
        if (!arrays::is_array_name(name))
            throw InputError("'" + excerpt(name) + "' cannot name an array; choose another");
        named[name] = borrow(array);
    }
    study::ArrayResults results;
    {
        const Unlocked unlocked;
        const arrays::Formula formula = arrays::read_expression(expression, named);
        results = study::compute_array(formula, false, watched.begin().target(), watched.control());
    }
    return nb::make_tuple(to_numpy(results.array, true), to_python(results.run.warnings));
}

Json run_suite(WatchedRuntime& watched, const verify::Plan& plan) {
    using verify::Status;
    watched.begin();
    watched.set_status("testing");
    const verify::Findings findings = verify::run_suite(plan, app::all_devices(), watched.stop_flag(),
                                                        [&](const auto&, double done) { watched.set_progress(done); });
    std::vector<std::string> warnings;
    try {
        verify::Verdicts::of_user().store(plan, findings);
    } catch (const ComputeError& error) {
        warnings.push_back(std::string("the verdict was not stored: ") + error.what());
    }
    const bool has_failed = findings.count(Status::Fail) > 0;
    if (!has_failed) verify::require_complete(findings);
    if (const auto models = verify::models_needing_double(findings); !models.empty())
        warnings.push_back("single precision cannot serve " + join(models, ", ") + " on any device; use double");
    return {{"device", findings.device.id},
            {"verdict", to_string(has_failed ? verify::Verdict::Diverges : verify::Verdict::Agrees)},
            {"passed", findings.count(Status::Pass)},
            {"failed", findings.count(Status::Fail)},
            {"skipped", findings.count(Status::Skip)},
            {"failures", verify::failure_summary(findings)},
            {"report", verify::findings_report(plan, findings)},
            {"warnings", warnings}};
}

nb::object verify_device(WatchedRuntime& watched, const std::string& id, const std::string& precision, bool is_quick,
                         const std::vector<std::string>& models, const std::vector<std::string>& parts) {
    const verify::Plan plan{.device = id,
                            .precision = study::device_choice(id, precision, 0).precision,
                            .models = models,
                            .parts = parts,
                            .is_quick = is_quick};
    Json found;
    {
        const Unlocked unlocked;
        found = run_suite(watched, plan);
    }
    return to_python(found);
}

}  // namespace

void bind_runtime(nb::module_& module) {
    nb::class_<WatchedRuntime>(module, "Runtime")
        .def("__init__", [](WatchedRuntime* place, const std::string& id, const std::string& precision,
                            int threads) { new (place) WatchedRuntime(study::device_choice(id, precision, threads)); })
        .def(
            "open",
            [](WatchedRuntime& watched) {
                study::Runtime& runtime = watched.begin();
                runtime.target();
                return runtime.take_notes();
            },
            nb::call_guard<Unlocked>())
        .def("stop", &WatchedRuntime::stop)
        .def("progress", &WatchedRuntime::progress)
        .def("status", [](const WatchedRuntime& watched) { return to_text(watched.status()); });
    module.def("list_devices", list_devices);
    module.def("compute_array", compute_array);
    module.def("verify_device", verify_device);
}

}  // namespace concord::python

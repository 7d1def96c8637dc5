#include "interpreter.hpp"

#include <atomic>
#include <chrono>
#include <future>
#include <thread>

namespace drumlin::python {
namespace {

/// Guarded by the GIL.
struct {
    int calls_under_way = 0;
    unsigned torn_forks = 0;
    bool may_have_pool = false;
    bool lost_pool = false;
} process;

struct CallUnderWay {
    CallUnderWay() { ++process.calls_under_way; }
    ~CallUnderWay() { --process.calls_under_way; }
};

/// Python ends a daemon thread that asks for the GIL during shutdown, by unwinding its stack. That would abort the
/// process or free objects without the lock, so the thread sleeps until the process is gone.
void take_gil(PyThreadState* state) {
    struct Trap {
        bool armed = true;
        ~Trap() {
            for (; armed;) std::this_thread::sleep_for(std::chrono::hours(1));
        }
    } trap;
    PyEval_RestoreThread(state);
    trap.armed = false;
}

struct Watch {
    std::atomic<double> done = 0;
    std::atomic<bool> wanted = true;
};

/// Handles signals and calls `meanwhile` until the job has ended.
void wait_for(const std::future<void>& job, const std::function<void()>& meanwhile) {
    constexpr std::chrono::milliseconds kLookEvery(50);
    for (bool ready = false; !ready;) {
        check_signals();
        meanwhile();
        run_without_gil([&] { ready = job.wait_for(kLookEvery) == std::future_status::ready; });
    }
}

}  // namespace

py::str text_of(std::string_view bytes) {
    PyObject* text = PyUnicode_DecodeUTF8(bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "replace");
    if (text == nullptr) throw py::error_already_set();
    return py::reinterpret_steal<py::str>(text);
}

void raise_error(const char* kind, const Error& error) {
    if (error.out_of_memory) {
        PyErr_SetObject(PyExc_MemoryError, text_of(error.message).ptr());
        throw py::error_already_set();
    }
    const py::object type = py::module_::import("drumlin._errors").attr(kind);
    const py::object raised = type(text_of(error.message), text_of(error.help));
    if (const auto& place = error.location)
        raised.attr("_locate")(text_of(place->file), place->line, place->column, text_of(render(error)));
    PyErr_SetObject(type.ptr(), raised.ptr());
    throw py::error_already_set();
}

void run_without_gil(const std::function<void()>& work) {
    const CallUnderWay call;
    std::exception_ptr thrown;
    PyThreadState* state = PyEval_SaveThread();
    try {
        work();
    } catch (...) {
        thrown = std::current_exception();
    }
    take_gil(state);
    if (thrown) std::rethrow_exception(thrown);
}

void run_watched(std::function<void(const Progress&)> work, const py::object& tell) {
    const CallUnderWay call;
    const auto watch = std::make_shared<Watch>();
    std::packaged_task<void()> task([watch, work = std::move(work)] {
        work([&](double share) {
            watch->done = share;
            return watch->wanted.load();
        });
    });
    std::future<void> job = task.get_future();
    std::thread thread(std::move(task));
    try {
        try {
            wait_for(job, [&] {
                if (!tell.is_none()) tell(watch->done.load());
            });
        } catch (const py::error_already_set&) {
            watch->wanted = false;
            wait_for(job, [] {});
            throw;
        }
    } catch (...) {
        thread.detach();
        // One that is left running may be caught by any later fork.
        if (job.wait_for(std::chrono::seconds(0)) != std::future_status::ready) ++process.calls_under_way;
        throw;
    }
    run_without_gil([&] { thread.join(); });
    job.get();
}

bool handles_signals() {
    const py::module_ threading = py::module_::import("threading");
    return threading.attr("get_ident")().equal(threading.attr("main_thread")().attr("ident"));
}

void check_signals() {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

Threads allowed_threads(unsigned wanted) {
    if (process.lost_pool) return {1};
    process.may_have_pool |= wanted != 1;
    return {wanted};
}

unsigned torn_forks() { return process.torn_forks; }

void after_fork_in_child() {
    process.lost_pool = process.may_have_pool;
    if (std::exchange(process.calls_under_way, 0) != 0) ++process.torn_forks;
}

}  // namespace drumlin::python

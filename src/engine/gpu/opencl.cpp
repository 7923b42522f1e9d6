// `Device` and `find_devices`, through OpenCL 1.2.
#include "engine/gpu/device.hpp"

#include <vivace/error.hpp>

#ifdef VIVACE_HAS_OPENCL

#include <algorithm>
#include <map>
#include <mutex>

#include <fmt/core.h>

#include "core/system/memory.hpp"
#include "engine/gpu/opencl_api.hpp"

namespace vivace::detail::gpu {
namespace {

/// What `query(subjects..., size, value, size_out)` says, without the padding of some drivers.
template <class Query, class... Subjects>
std::string text_from(Query query, Subjects... subjects) {
    std::size_t size = 0;
    query(subjects..., 0, nullptr, &size);
    std::string text(size, '\0');
    query(subjects..., size, text.data(), nullptr);
    text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
    return text.erase(0, text.find_first_not_of(' '));
}

/// Zero where the device does not know the property.
template <class Value>
Value property_of(cl_device_id device, cl_device_info name) {
    Value value{};
    const cl_int status = opencl().clGetDeviceInfo(device, name, sizeof value, &value, nullptr);
    return status == CL_SUCCESS ? value : Value{};
}

std::string obstacle_of(cl_device_id device) {
    const std::string version = text_from(opencl().clGetDeviceInfo, device, CL_DEVICE_VERSION);
    if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1")) {
        return "its OpenCL is older than 1.2";
    }
    if (property_of<cl_bool>(device, CL_DEVICE_AVAILABLE) == CL_FALSE) {
        return "its driver says that it is not available";
    }
    if (property_of<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE) {
        return "its driver has no compiler";
    }
    if (property_of<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) == CL_FALSE) {
        return "it is big-endian";
    }
    if (property_of<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE) < group_size) {
        return fmt::format("it cannot run {} work-items together", group_size);
    }
    return {};
}

DeviceInfo describe_device(cl_platform_id platform, cl_device_id device, int number) {
    const auto type = property_of<cl_device_type>(device, CL_DEVICE_TYPE);
    const auto kind = (type & CL_DEVICE_TYPE_GPU) != 0   ? DeviceInfo::Kind::gpu
                      : (type & CL_DEVICE_TYPE_CPU) != 0 ? DeviceInfo::Kind::cpu
                                                         : DeviceInfo::Kind::other;
    const std::string vendor = text_from(opencl().clGetPlatformInfo, platform, CL_PLATFORM_NAME);
    const auto units = property_of<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS);
    return {.number = number,
            .name = text_from(opencl().clGetDeviceInfo, device, CL_DEVICE_NAME),
            .driver = vendor + ' ' + text_from(opencl().clGetDeviceInfo, device, CL_DRIVER_VERSION),
            .kind = kind,
            .compute_units = std::max(1, static_cast<int>(units)),
            .memory = property_of<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
            .largest_buffer = property_of<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
            .shares_host_memory = property_of<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
            .has_three_input_logic = vendor.starts_with("NVIDIA"),
            .obstacle = obstacle_of(device)};
}

std::string build_options(cl_device_id device) {
    // Some drivers print their warnings, and the library must not.
    std::string options = "-cl-std=CL1.2 -w";
    // Left alone, NVIDIA's compiler takes a few registers too many for three work-groups to share a
    // compute unit, so that two compute while the third loads.
    if (text_from(opencl().clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)
            .find("cl_nv_compiler_options") != std::string::npos) {
        options += " -cl-nv-maxrregcount=168";
    }
    return options;
}

/// The line of a compiler's log that is most likely to tell what went wrong.
std::string first_error_in(const std::string& log) {
    const std::size_t error = log.find("error");
    const std::size_t start = error == std::string::npos ? 0 : error;
    constexpr std::size_t longest = 200;
    return printable(log.substr(start, std::min(log.find('\n', start) - start, longest)));
}

class OpenClDevice final : public Device {
public:
    OpenClDevice(cl_platform_id platform, cl_device_id device, int number)
        : device_(device), info_(describe_device(platform, device, number)) {}

    const DeviceInfo& info() const override { return info_; }

    Program compile(const std::string& source) override {
        open();
        const char* text = source.c_str();
        cl_int status = CL_SUCCESS;
        cl_program program = cl_.clCreateProgramWithSource(context_, 1, &text, nullptr, &status);
        check(status, "take the kernel");
        auto compiled = std::make_shared<Compiled>();
        compiled->program.reset(program, cl_.clReleaseProgram);
        status = cl_.clBuildProgram(program, 1, &device_, build_options(device_).c_str(), nullptr,
                                    nullptr);
        if (status == CL_BUILD_PROGRAM_FAILURE) {
            const std::string log =
                text_from(cl_.clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_LOG);
            fail("compile the kernel", first_error_in(log));
        }
        check(status, "compile the kernel");
        return {compiled};
    }

    Buffer allocate(std::size_t bytes) override {
        open();
        cl_int status = CL_SUCCESS;
        cl_mem memory = cl_.clCreateBuffer(context_, CL_MEM_READ_WRITE, bytes, nullptr, &status);
        check(status, "hold the board");
        Buffer buffer{{memory, cl_.clReleaseMemObject}};
        // Drivers find the memory only when it is first used.
        const cl_uint zero = 0;
        // NVIDIA's driver has hung on fills of 2 GiB or more.
        constexpr std::size_t largest_fill = std::size_t{1} << 28U;
        for (std::size_t done = 0; done < bytes; done += largest_fill) {
            check(cl_.clEnqueueFillBuffer(queue_, memory, &zero, sizeof zero, done,
                                          std::min(bytes - done, largest_fill), 0, nullptr,
                                          nullptr),
                  "hold the board");
            check(cl_.clFinish(queue_), "hold the board");
        }
        return buffer;
    }

    void write(const Buffer& buffer, std::span<const std::byte> bytes) override {
        check(cl_.clEnqueueWriteBuffer(queue_, memory_of(buffer), CL_TRUE, 0, bytes.size(),
                                       bytes.data(), 0, nullptr, nullptr),
              "take the board");
    }

    void read(const Buffer& buffer, std::span<std::byte> bytes) override {
        check(cl_.clEnqueueReadBuffer(queue_, memory_of(buffer), CL_TRUE, 0, bytes.size(),
                                      bytes.data(), 0, nullptr, nullptr),
              "give the board back");
    }

    void launch(const Program& program, const std::string& name, std::int64_t groups,
                const std::vector<KernelArgument>& arguments) override {
        const std::scoped_lock lock(mutex_); // A kernel holds one set of arguments at a time.
        cl_kernel kernel = kernel_of(program, name);
        for (cl_uint i = 0; i < arguments.size(); ++i) {
            if (const auto* const number = std::get_if<std::int32_t>(&arguments[i])) {
                check(cl_.clSetKernelArg(kernel, i, sizeof *number, number), "take an argument");
            } else {
                const void* const memory = memory_of(std::get<Buffer>(arguments[i]));
                check(cl_.clSetKernelArg(kernel, i, sizeof(cl_mem),
                                         static_cast<const void*>(&memory)),
                      "take an argument");
            }
        }
        const std::size_t local = group_size;
        const std::size_t global = local * static_cast<std::size_t>(groups);
        check(cl_.clEnqueueNDRangeKernel(queue_, kernel, 1, nullptr, &global, &local, 0, nullptr,
                                         nullptr),
              "start the kernel");
    }

    void finish() override { check(cl_.clFinish(queue_), "run the kernel"); }

private:
    struct Compiled {
        std::shared_ptr<_cl_program> program;
        std::map<std::string, std::shared_ptr<_cl_kernel>> kernels;
    };

    static cl_mem memory_of(const Buffer& buffer) {
        return static_cast<cl_mem>(buffer.handle.get());
    }

    /// A context takes time and memory on the device, so listing it does not make one.
    void open() {
        const std::scoped_lock lock(mutex_);
        cl_int status = CL_SUCCESS;
        if (context_ == nullptr) {
            context_ = cl_.clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status);
            check(status, "open");
        }
        if (queue_ == nullptr) {
            queue_ = cl_.clCreateCommandQueue(context_, device_, 0, &status);
            check(status, "open");
        }
    }

    cl_kernel kernel_of(const Program& program, const std::string& name) const {
        Compiled& compiled = *static_cast<Compiled*>(program.handle.get());
        std::shared_ptr<_cl_kernel>& kernel = compiled.kernels[name];
        if (!kernel) {
            cl_int status = CL_SUCCESS;
            cl_kernel made = cl_.clCreateKernel(compiled.program.get(), name.c_str(), &status);
            check(status, "find the kernel");
            kernel.reset(made, cl_.clReleaseKernel);
        }
        return kernel.get();
    }

    void check(cl_int status, const char* action) const {
        if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY) {
            refuse_out_of_memory(fmt::format("{} to {}", title_of(info_), action),
                                 "close other programs that use it, or use the dense engine");
        }
        if (status != CL_SUCCESS) {
            fail(action, fmt::format("OpenCL error {}", status));
        }
    }

    [[noreturn]] void fail(const char* action, const std::string& reason) const {
        throw Error(fmt::format("{} failed to {} ({}); update its driver, or use another device "
                                "or the dense engine",
                                title_of(info_), action, reason));
    }

    const OpenCl& cl_ = opencl();
    cl_device_id device_;
    DeviceInfo info_;
    std::mutex mutex_;
    // These last as long as the process, as devices do.
    cl_context context_ = nullptr;
    cl_command_queue queue_ = nullptr;
};

/// What `query(subjects..., count, ids, count_out)` lists; nothing if it fails.
template <class Id, class Query, class... Subjects>
std::vector<Id> ids_from(Query query, Subjects... subjects) {
    cl_uint count = 0;
    if (query(subjects..., 0, nullptr, &count) != CL_SUCCESS || count == 0) {
        return {};
    }
    std::vector<Id> ids(count);
    return query(subjects..., count, ids.data(), nullptr) == CL_SUCCESS ? ids : std::vector<Id>();
}

Devices search_for_devices() {
    const auto platforms = ids_from<cl_platform_id>(opencl().clGetPlatformIDs);
    if (platforms.empty()) {
        throw Error("the gpu engine found no OpenCL driver; install the one for your GPU, or use "
                    "the dense engine");
    }
    Devices devices;
    for (cl_platform_id platform : platforms) {
        for (cl_device_id device :
             ids_from<cl_device_id>(opencl().clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL)) {
            devices.push_back(
                std::make_shared<OpenClDevice>(platform, device, static_cast<int>(devices.size())));
        }
    }
    if (devices.empty()) {
        throw Error("the gpu engine found an OpenCL driver but no device; check that the driver "
                    "suits your GPU and that you may use it, or use the dense engine");
    }
    return devices;
}

} // namespace

const Devices& find_devices() {
    // Never destroyed: at exit, a driver may have shut down before our destructors run.
    static const Devices* const devices = new Devices(search_for_devices());
    return *devices;
}

} // namespace vivace::detail::gpu

#else

const vivace::detail::gpu::Devices& vivace::detail::gpu::find_devices() {
    throw Error("this build has no gpu engine, as it was made without OpenCL; install the OpenCL "
                "headers and build again, or use the dense engine");
}

#endif

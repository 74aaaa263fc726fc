#include "server/rpc/gate.h"

#include <grpcpp/server_builder.h>
#include <grpcpp/server_context.h>
#include <grpcpp/support/server_interceptor.h>

#include "server/access/access.h"
#include "server/rpc/call_service.h"

namespace arena {
namespace {

namespace hooks = grpc::experimental;

// An interceptor cannot choose a call's status, but it can cancel the call before it is served.
class Bouncer final : public hooks::Interceptor {
 public:
  Bouncer(const Gate& gate, grpc::ServerContextBase& context) : gate_(gate), context_(context) {}

  void Intercept(hooks::InterceptorBatchMethods* batch) override {
    if (batch->QueryInterceptionHookPoint(
            hooks::InterceptionHookPoints::POST_RECV_INITIAL_METADATA) &&
        !gate_(context_).ok()) {
      context_.TryCancel();
    }
    batch->Proceed();
  }

 private:
  const Gate& gate_;
  grpc::ServerContextBase& context_;
  Watchdog watchdog_{kServerCallTimeout, [this] { context_.TryCancel(); }};
};

class ReflectionGuard final : public hooks::ServerInterceptorFactoryInterface {
 public:
  explicit ReflectionGuard(Gate gate) : gate_(std::move(gate)) {}

  hooks::Interceptor* CreateServerInterceptor(hooks::ServerRpcInfo* call) override {
    const bool reflection = call->method() != nullptr &&
                            std::string_view(call->method()).starts_with("/grpc.reflection.");
    return reflection ? new Bouncer(gate_, *call->server_context()) : nullptr;
  }

 private:
  Gate gate_;
};

}  // namespace

Gate GateOf(Access& access) {
  return [&access](const grpc::ServerContextBase& context) {
    constexpr std::string_view kScheme = "Bearer ";
    const auto& metadata = context.client_metadata();
    const auto found = metadata.find("authorization");
    std::string_view value;
    if (found != metadata.end()) value = {found->second.data(), found->second.size()};
    return access.Identify(value.starts_with(kScheme) ? value.substr(kScheme.size()) : "");
  };
}

void GuardReflection(Gate gate, grpc::ServerBuilder& builder) {
  std::vector<std::unique_ptr<hooks::ServerInterceptorFactoryInterface>> factories;
  factories.push_back(std::make_unique<ReflectionGuard>(std::move(gate)));
  builder.experimental().SetInterceptorCreators(std::move(factories));
}

}  // namespace arena

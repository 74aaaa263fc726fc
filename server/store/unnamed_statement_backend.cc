// SOCI does not export its PostgreSQL classes, so these wrap them and cannot derive from them.
#include "server/store/unnamed_statement_backend.h"

#include <memory>

#include <soci/postgresql/soci-postgresql.h>
#include <soci/soci.h>

namespace arena {
namespace {

namespace backend = soci::details;

class UnnamedStatement final : public backend::statement_backend {
 public:
  explicit UnnamedStatement(statement_backend* inner) : inner_(inner) {}

  void prepare(const std::string& query, backend::statement_type /*type*/) override {
    inner_->prepare(query, backend::st_one_time_query);
  }

  void alloc() override { inner_->alloc(); }
  void clean_up() override { inner_->clean_up(); }
  exec_fetch_result execute(int row_count) override { return inner_->execute(row_count); }
  exec_fetch_result fetch(int row_count) override { return inner_->fetch(row_count); }
  long long get_affected_rows() override { return inner_->get_affected_rows(); }
  int get_number_of_rows() override { return inner_->get_number_of_rows(); }
  std::string get_parameter_name(int index) const override {
    return inner_->get_parameter_name(index);
  }
  std::string rewrite_for_procedure_call(const std::string& query) override {
    return inner_->rewrite_for_procedure_call(query);
  }
  int prepare_for_describe() override { return inner_->prepare_for_describe(); }
  void describe_column(int index, soci::data_type& type, std::string& name) override {
    inner_->describe_column(index, type, name);
  }
  backend::standard_into_type_backend* make_into_type_backend() override {
    return inner_->make_into_type_backend();
  }
  backend::standard_use_type_backend* make_use_type_backend() override {
    return inner_->make_use_type_backend();
  }
  backend::vector_into_type_backend* make_vector_into_type_backend() override {
    return inner_->make_vector_into_type_backend();
  }
  backend::vector_use_type_backend* make_vector_use_type_backend() override {
    return inner_->make_vector_use_type_backend();
  }

 private:
  std::unique_ptr<statement_backend> inner_;
};

class UnnamedStatementSession final : public backend::session_backend {
 public:
  explicit UnnamedStatementSession(session_backend* inner) : inner_(inner) {}

  backend::statement_backend* make_statement_backend() override {
    return new UnnamedStatement(inner_->make_statement_backend());
  }

  bool is_connected() override { return inner_->is_connected(); }
  void begin() override { inner_->begin(); }
  void commit() override { inner_->commit(); }
  void rollback() override { inner_->rollback(); }
  std::string get_dummy_from_table() const override { return inner_->get_dummy_from_table(); }
  std::string get_backend_name() const override { return inner_->get_backend_name(); }
  backend::rowid_backend* make_rowid_backend() override { return inner_->make_rowid_backend(); }
  backend::blob_backend* make_blob_backend() override { return inner_->make_blob_backend(); }

 private:
  std::unique_ptr<session_backend> inner_;
};

class UnnamedStatementFactory final : public soci::backend_factory {
 public:
  backend::session_backend* make_session(
      const soci::connection_parameters& parameters) const override {
    return new UnnamedStatementSession(soci::factory_postgresql()->make_session(parameters));
  }
};

}  // namespace

const soci::backend_factory& GetUnnamedStatementBackend() {
  static const UnnamedStatementFactory factory;
  return factory;
}

}  // namespace arena

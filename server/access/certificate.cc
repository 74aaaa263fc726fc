#include "server/access/certificate.h"

#include <memory>

#include <openssl/ec.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "client/entropy.h"
#include "game/base/text.h"
#include "server/os/files.h"

namespace arena {
namespace {

template <auto Free>
struct Freer {
  void operator()(auto* object) const { Free(object); }
};
using Bio = std::unique_ptr<BIO, Freer<BIO_free>>;
using Certificate = std::unique_ptr<X509, Freer<X509_free>>;
using Extension = std::unique_ptr<X509_EXTENSION, Freer<X509_EXTENSION_free>>;
using PrivateKey = std::unique_ptr<EVP_PKEY, Freer<EVP_PKEY_free>>;

constexpr int kValidDays = 20 * 365;

Bio Reading(const std::string& text) {
  return Bio(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())));
}

std::string TextOf(const Bio& bio) {
  char* data = nullptr;
  const size_t size = BIO_get_mem_data(bio.get(), &data);
  return {data, size};
}

bool SelfSign(X509* certificate, EVP_PKEY* key) {
  X509_NAME* name = X509_get_subject_name(certificate);
  const Extension alternative_name(X509V3_EXT_conf_nid(
      nullptr, nullptr, NID_subject_alt_name, fmt::format("DNS:{}", kOwnAuthority).c_str()));
  // It is valid from yesterday, for clients whose clocks are behind.
  return alternative_name && X509_set_version(certificate, X509_VERSION_3) &&
         ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), FreshSeed() | 1) &&
         X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) &&
         X509_time_adj_ex(X509_getm_notAfter(certificate), kValidDays, 0, nullptr) &&
         X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC,
                                    reinterpret_cast<const unsigned char*>(kOwnAuthority), -1, -1,
                                    0) &&
         X509_set_issuer_name(certificate, name) && X509_set_pubkey(certificate, key) &&
         X509_add_ext(certificate, alternative_name.get(), -1) &&
         X509_sign(certificate, key, EVP_sha256());
}

Status MakeIdentity(const std::string& certificate_path, const std::string& key_path) {
  const PrivateKey key(EVP_EC_gen("P-256"));
  const Certificate certificate(X509_new());
  const Bio key_text(BIO_new(BIO_s_mem()));
  const Bio certificate_text(BIO_new(BIO_s_mem()));
  const bool made =
      key && certificate && SelfSign(certificate.get(), key.get()) &&
      PEM_write_bio_PrivateKey(key_text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) &&
      PEM_write_bio_X509(certificate_text.get(), certificate.get());
  if (!made) return Unavailable("OpenSSL could not make a certificate");
  ARENA_TRY(WriteFile(key_path, TextOf(key_text), kOwnerOnly));
  return WriteFile(certificate_path, TextOf(certificate_text));
}

}  // namespace

Result<TlsIdentity> OwnIdentity(const std::filesystem::path& folder) {
  const std::string certificate = folder / "certificate.pem";
  const std::string key = folder / "key.pem";
  std::error_code unreadable;
  if (!std::filesystem::exists(certificate, unreadable)) ARENA_TRY(MakeIdentity(certificate, key));
  return ReadIdentity(certificate, key);
}

Result<TlsIdentity> ReadIdentity(const std::string& certificate_path, const std::string& key_path) {
  TlsIdentity identity{.key_path = key_path, .chain_path = certificate_path};
  identity.chain = ARENA_TRY(ReadFile(certificate_path));
  identity.key = ARENA_TRY(ReadFile(key_path));
  const auto no_password = [](char*, int, int, void*) { return -1; };  // Or OpenSSL would prompt.
  const Certificate certificate(
      PEM_read_bio_X509(Reading(identity.chain).get(), nullptr, no_password, nullptr));
  const PrivateKey key(
      PEM_read_bio_PrivateKey(Reading(identity.key).get(), nullptr, no_password, nullptr));
  if (!certificate) return Invalid("{} holds no certificate in PEM", Quote(certificate_path));
  if (!key || X509_check_private_key(certificate.get(), key.get()) != 1) {
    return Invalid("{} does not hold that certificate's key, unencrypted and in PEM",
                   Quote(key_path));
  }
  identity.self_signed = X509_self_signed(certificate.get(), /*verify_signature=*/1) == 1;
  if (identity.self_signed) {
    // It goes into invites, and the file may hold the key as well.
    const Bio alone(BIO_new(BIO_s_mem()));
    PEM_write_bio_X509(alone.get(), certificate.get());
    identity.chain = TextOf(alone);
  }
  return identity;
}

}  // namespace arena

// How the program asks for memory. On large tables and wide matches, page faults would otherwise
// take as long as the work.
#include <cstdint>
#include <cstdlib>
#include <new>

#include <malloc.h>
#include <sys/mman.h>

namespace {

constexpr size_t kHugePage = size_t{2} << 20;

// By default glibc hands each large move's memory back to the kernel, only to fault it in again.
[[gnu::constructor]] void KeepFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
}

}  // namespace

// Most kernels give huge pages only to those who ask.
void* operator new(size_t bytes) {
  auto* const block = static_cast<char*>(std::malloc(bytes));
  if (block == nullptr) throw std::bad_alloc();
  if (bytes >= 2 * kHugePage) {
    const size_t skipped = -reinterpret_cast<uintptr_t>(block) % kHugePage;
    madvise(block + skipped, (bytes - skipped) / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
  return block;
}

void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, size_t /*bytes*/) noexcept { std::free(block); }

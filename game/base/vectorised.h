#pragma once

// Compiles a function twice, and takes the one with AVX2 if the processor has it. Both round alike,
// since nothing is reordered or fused. Clang's sanitizers start too late for that choice.
#if defined(__x86_64__) && !defined(__clang__)
#define ARENA_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define ARENA_VECTORISED
#endif

// Atomic updates that are skipped where they would change nothing. Totals start as zeros, so a least value
// is kept as the greatest complement.

INLINE void add_to(__global u64* total, u64 value) {
    if (value != 0) atom_add(total, value);
}

INLINE void raise_to(__global u32* total, u32 value) {
    if (*total < value) atomic_max(total, value);
}

INLINE void raise_wide_to(__global u64* total, u64 value) {
    if (*total < value) atom_max(total, value);
}

// Disjoint sets that many work-items search and join at once. A node holds its own number minus its
// parent's, so that zeroed memory is a forest of roots.

// Reads may come from a cache, which spares the root of a large set. An outdated parent is still an ancestor.
typedef __global u32* Forest;

// Halves the path on its way. That races with others, but whichever store wins names an ancestor.
INLINE u32 find_root(Forest forest, u32 node) {
    for (u32 step = forest[node]; step != 0;) {
        const u32 next_step = forest[node - step];
        if (next_step != 0) forest[node] = step + next_step;
        node -= step;
        step = next_step;
    }
    return node;
}

// The lowest number becomes the root, whatever the order of the calls.
INLINE void unite(Forest forest, u32 a, u32 b) {
    for (;;) {
        a = find_root(forest, a);
        b = find_root(forest, b);
        const u32 low = min(a, b), high = max(a, b);
        if (a == b) return;
        const u32 step = atomic_cmpxchg(forest + high, 0u, high - low);
        if (step == 0) return;
        // Another item was first. A cache may hide that from find_root(), so go on from the parent it gave.
        a = low;
        b = high - step;
    }
}

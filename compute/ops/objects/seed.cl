// The twin of Seed.
typedef struct {
    int x, y, plane;
    u32 label;
    f32 sample;
} Seed;

// Each SHOW prints a value, which the debugger must show for the same thread at the same moment.
#include <cstdio>
#define SHOW(v) printf("%d %d %.17g %s\n", __LINE__, threadIdx.x, (double)(v), #v)

struct Point {
    short id;
    float at[2];
};
struct Body : Point {
    double mass;
    int spin : 3;
    unsigned flags : 5;
};
enum Side { LEFT, RIGHT = 5 };
__constant__ int primes[4] = {2, 3, 5, 7};

__device__ __noinline__ long long fibonacci(int n) {
    if (n < 2)
        return n;
    long long first = fibonacci(n - 1);
    SHOW(first);
    long long second = fibonacci(n - 2);
    SHOW(n);
    SHOW(first);
    SHOW(second);
    return first + second;
}

template <class T> __device__ __forceinline__ T scale(T value, const Point &by) {
    T scaled = value * by.id;
    SHOW(value);
    SHOW(scaled);
    SHOW(by.at[1]);
    return scaled;
}

__device__ void push(Body *body, float force) {
    body->at[0] += force;
    SHOW(force);
    SHOW(body->at[0]);
}

__global__ void all_kinds(int *out, int n, float step) {
    __shared__ int tile[5][8];
    int i = threadIdx.x, sum = -7 * i;
    for (int k = 0; k < i % 4; k++) {
        sum -= k * n;
        SHOW(k);
        SHOW(sum);
        {
            float k = step * i;
            SHOW(k);
        }
    }
    if (i % 3) {
        unsigned char small = 250 + i;
        SHOW(small);
    } else {
        signed char small = -i;
        SHOW(small);
    }
    bool is_odd = i & 1;
    Side side = is_odd ? RIGHT : LEFT;
    SHOW(is_odd);
    SHOW(side);
    Body body;
    body.id = -i, body.at[0] = step, body.at[1] = i * 0.25f, body.mass = i / 8.0;
    body.spin = i % 4 - 2, body.flags = i;
    push(&body, i * 2);
    SHOW(body.id);
    SHOW(body.at[0]);
    SHOW(body.mass);
    SHOW(body.spin);
    SHOW(body.flags);
    sum += scale(i, body) + (int)scale(step, body);
    SHOW(sum);
    tile[i / 8][i % 8] = out[i] = 100 - 9 * i;
    __syncthreads();
    int *mine = out + i, *row = tile[i / 8];
    SHOW(*mine);
    SHOW(mine - out);
    SHOW(row[3]);
    SHOW(tile[4 - i / 8][i & 7]);
    SHOW(primes[i % 4]);
    unsigned long long large = (1ull << 40) + fibonacci(i % 5);
    SHOW(large);
    SHOW(n);
}

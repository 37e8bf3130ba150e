// Algorithms of Thrust that lean on benign races, or read past what they have written. With an
// argument, one more has its output overlap its input.
#include <cstdio>
#include <thrust/device_vector.h>
#include <thrust/remove.h>
#include <thrust/set_operations.h>
#include <thrust/unique.h>
#include <vector>

struct IsOdd {
    __device__ bool operator()(int number) const { return number % 2; }
};

int main(int count, char **) {
    std::vector<int> fifths(9000), counting(9000);
    for (int i = 0; i < 9000; i++)
        fifths[i] = (counting[i] = i) / 5;
    thrust::device_vector<int> a(fifths.begin(), fifths.end()), b = a, both = counting;
    thrust::unique(both.begin(), both.end());
    int distinct = thrust::unique(a.begin(), a.end()) - a.begin();
    int even = thrust::remove_if(b.begin(), b.end(), IsOdd()) - b.begin();
    int common = thrust::set_intersection(a.begin(), a.begin() + distinct, b.begin(), b.begin() + even, both.begin()) -
                 both.begin();
    printf("%d %d %d\n", distinct, even, common);
    if (count > 1)
        thrust::transform(a.begin(), a.end() - 1, a.begin() + 1, thrust::negate<int>());
}

// How many steps each number takes to reach 1. Neighbours differ wildly, so warps diverge.
__global__ void collatz(int *steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int count = 0;
    for (unsigned x = i + 1; x != 1; count++) {
        if (x % 2)
            x = 3 * x + 1;
        else
            x = x / 2;
    }
    steps[i] = count;
}

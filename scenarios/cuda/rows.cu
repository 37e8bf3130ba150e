// Each thread adds up one row of a matrix. One line has a bug.
__global__ void row_sums(const int *cells, int *sums, int height, int width) {
    int row = threadIdx.x;
    int sum = 0;
    for (int col = 0; col < width; col++) {
        int at = row * height + col;
        sum += cells[at];
    }
    sums[row] = sum;
}

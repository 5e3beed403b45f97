/* FANN's side of `cargo xtask bench train`.
 *
 * Usage: fann DATA PATTERNS INPUTS HIDDEN OUTPUTS, where DATA holds each pattern's inputs and then
 * its targets as raw floats. For each line on standard input, it trains one epoch or infers
 * the first so many patterns, and prints the seconds taken. */
#include <floatfann.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int count, char **arguments) {
    if (count != 6) return 2;
    unsigned patterns = atoi(arguments[2]), inputs = atoi(arguments[3]);
    unsigned hidden = atoi(arguments[4]), outputs = atoi(arguments[5]);
    FILE *file = fopen(arguments[1], "rb");
    struct fann_train_data *data = fann_create_train(patterns, inputs, outputs);
    struct fann *network = fann_create_standard(3, inputs, hidden, outputs);
    if (!file || !data || !network) return 1;
    for (unsigned row = 0; row < patterns; row++) {
        if (fread(data->input[row], sizeof(float), inputs, file) != inputs) return 1;
        if (fread(data->output[row], sizeof(float), outputs, file) != outputs) return 1;
    }
    fann_set_activation_function_hidden(network, FANN_SIGMOID_SYMMETRIC);
    fann_set_activation_function_output(network, FANN_SIGMOID_SYMMETRIC);
    fann_set_training_algorithm(network, FANN_TRAIN_RPROP);

    /* 0 asks for an epoch. */
    unsigned inferences;
    while (scanf("%u", &inferences) == 1) {
        double start = now();
        if (inferences == 0) fann_train_epoch(network, data);
        for (unsigned row = 0; row < inferences; row++) fann_run(network, data->input[row % patterns]);
        printf("%.9f\n", now() - start);
        fflush(stdout);
    }
    return 0;
}

// Lab 17: Poisson's equation by Jacobi sweeps. README.md has the specification.
#include <stdio.h>
#include <stdlib.h>
#define TODO(n, text) (printf("%s:%d: TODO %d: %s\n", __FILE__, __LINE__, n, text), exit(1))

int main(int count, char **arguments) {
    TODO(1, "Replace this file with your own program. Start with one GPU.");
}

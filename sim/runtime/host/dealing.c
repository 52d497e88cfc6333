#include "sim/runtime/host/dealing.h"

Deal deal_of_loop(bool rises, bool is_empty, Word start, Word end, Word step, Word chunk) {
    Word distance = rises ? end - start : start - end, stride = rises ? step : -step;
    return (Deal){start, end, step, is_empty ? 0 : (distance - 1) / stride + 1, chunk ? chunk : 1,
                  0};
}

bool deal_next(Deal *deal, Word thread, Word threads, Word *start, Word *end) {
    Word place = (thread + threads - (deal->round + 1) % threads) % threads;
    Word number = deal->round++ * threads + place;
    if (deal->iterations == 0 || number > (deal->iterations - 1) / deal->chunk) {
        *deal = (Deal){0};
        return false;
    }
    Word first = number * deal->chunk;
    *start = deal->start + first * deal->step;
    *end = deal->iterations - first > deal->chunk ? *start + deal->chunk * deal->step : deal->end;
    return true;
}

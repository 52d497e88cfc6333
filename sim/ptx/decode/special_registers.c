// Operands that name a special register.
#include "sim/ptx/exec/special_registers.h"
#include "sim/ptx/decode/decode.h"
#include "sim/ptx/forms/forms.h"
#include "support/text.h"

// %tid and %ctaid, which every warp reads, have forms of their own.
static Reg index_register(Decoder *decoder, const char *name) {
    if (!starts_with(name, "%tid.") && !starts_with(name, "%ctaid."))
        return 0;
    const char *dot = strchr(name, '.');
    if (dot[1] < 'x' || dot[1] > 'z' || dot[2])
        return 0;
    const Form *form = form_named(phrase("%.*s", (int)(dot - name), name).text);
    Op *op = emit_value(decoder, form->run, false);
    op->value = dot[1] - 'x';
    return op->out[0];
}

Reg special_register(Decoder *decoder, const char *name) {
    const SpecialRegister *special = special_named(name);
    if (!special)
        return index_register(decoder, name);
    Op *op = emit_value(decoder, run_special, special->wide);
    op->detail = special;
    op->role = starts_with(name, "%envreg") ? ROLE_WORKSPACE : ROLE_OTHER;
    op->pure = special->fixed_for_launch;
    return op->out[0];
}

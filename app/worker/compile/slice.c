/* Backward passes over a kernel's list of operations. */
#include "compile/slice.h"

bool *slice_new(const Kernel *kernel)
{
  return g_new0(bool, kernel->end_op + 1);
}

void slice_add_operands(const Program *program, const Kernel *kernel, bool *slice,
                        bool through_addresses)
{
  g_autofree bool *slots = g_new0(bool, kernel->end_slot + 1);
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (Site site = kernel->end_op; site-- > kernel->first_op;) {
      const Op *op = program_op(program, site);
      slice[site] |= op->code == OP_SET && slots[op->which];
      if (!slice[site] || (op_is_access(op) && !through_addresses))
        continue;
      if (op->code == OP_GET && !slots[op->which])
        has_grown = slots[op->which] = true;
      slice[op->a] = true;
      if (through_addresses || op->code != OP_COLLECTIVE)
        slice[op->b] = slice[op->c] = slice[op->d] = true;
    }
  }
  slice[0] = false;
}

/* A branch decides if only one of its two ways leads on to the site, without going round a loop. */
void slice_add_branches(const Program *program, const Kernel *kernel, Site site, bool *slice)
{
  g_autofree bool *leads_there = slice_new(kernel);
  leads_there[site] = true;
  for (Site at = site; at-- > kernel->first_op;) {
    const Op *op = program_op(program, at);
    bool by_jump = (op->code == OP_JUMP || op->code == OP_BRANCH) && leads_there[op->which];
    bool by_next = op->code != OP_JUMP && op->code != OP_EXIT && leads_there[at + 1];
    leads_there[at] = by_jump || by_next;
    slice[at] |= op->code == OP_BRANCH && by_jump != by_next;
  }
}

const Kernel *program_kernel_at(const Program *program, Site site)
{
  for (unsigned i = 0; i < program->kernels->len; i++) {
    const Kernel *kernel = g_ptr_array_index(program->kernels, i);
    if (!kernel->refusal && kernel->first_op <= site && site < kernel->end_op)
      return kernel;
  }
  return NULL;
}

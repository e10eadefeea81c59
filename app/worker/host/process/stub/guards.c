/* Notices whether the program itself reads or writes the arrays that its entry was given. Their
 * pages fault until it first does. */
#include "host/process/stub/stub.h"

#include <sys/mman.h>

static Extent guarded[WIRE_MAX_ARGUMENTS];
static unsigned count;
static volatile bool is_touched;

void guards_close(bool is_closed)
{
  for (unsigned i = 0; i < count && !is_touched; i++)
    mprotect((void *)guarded[i].start, guarded[i].size,
             is_closed ? PROT_NONE : PROT_READ | PROT_WRITE);
}

bool guards_add(const char *start, uint64_t size)
{
  if (size && count < WIRE_MAX_ARGUMENTS)
    guarded[count++] = (Extent){.start = start, .size = size};
  guards_close(true);
  return is_touched;
}

bool guards_explain_fault(void)
{
  if (!count || is_touched)
    return false;
  guards_close(false);
  is_touched = true;
  return true;
}

/* Merges occurrences into faults. */
#include "check/faults.h"

static void fault_free(void *data)
{
  Fault *fault = data;
  g_array_unref(fault->sites);
  g_array_unref(fault->marks);
  g_free(fault->reason);
  g_free(fault);
}

Faults *faults_new(const Memory *memory, View view)
{
  Faults *faults = g_new(Faults, 1);
  *faults = (Faults){.program = memory->program,
                     .memory = memory,
                     .view = view,
                     .all = g_ptr_array_new_with_free_func(fault_free),
                     .by_site = g_new0(Fault *, memory->program->ops->len)};
  return faults;
}

void faults_free(Faults *faults)
{
  g_ptr_array_unref(faults->all);
  g_free((void *)faults->by_site);
  g_free(faults);
}

/* Names are interned by the program. Faults with no array are told apart by their line. */
static bool is_like(const Program *program, const Fault *fault, const Fault *key)
{
  if (fault->kind != key->kind || fault->variant != key->variant || fault->kernel != key->kernel ||
      fault->array.name != key->array.name)
    return false;
  bool by_line = key->kind == FINDING_ASSERT || key->kind == FINDING_DIVISION_BY_ZERO ||
                 key->kind == FINDING_UNINITIALIZED_READ;
  return key->array.name || !by_line ||
         program_op(program, fault->first.site)->line == program_op(program, key->first.site)->line;
}

static Fault *find_like(const Faults *faults, const Fault *fault)
{
  for (unsigned i = 0; i < faults->all->len; i++)
    if (is_like(faults->program, g_ptr_array_index(faults->all, i), fault))
      return g_ptr_array_index(faults->all, i);
  return NULL;
}

static bool has_site(const Fault *fault, Site site)
{
  for (unsigned i = 0; i < fault->sites->len; i++)
    if (g_array_index(fault->sites, Site, i) == site)
      return true;
  return false;
}

static Fault *find_or_add(Faults *faults, FindingKind kind, Variant variant,
                          const Occurrence *occurrence, const Region *array)
{
  Fault *fault = faults->by_site[occurrence->site];
  if (fault && fault->kind == kind && fault->variant == variant &&
      fault->kernel == faults->kernel && fault->array.name == (array ? array->name : NULL))
    return fault;

  Fault key = {.kind = kind,
               .variant = variant,
               .severity = SEVERITY_ERROR,
               .kernel = faults->kernel,
               .array = array ? *array : (Region){.name = NULL},
               .first = *occurrence,
               .index_min = INT64_MAX,
               .index_max = INT64_MIN};
  fault = find_like(faults, &key);
  if (!fault) {
    fault = g_memdup2(&key, sizeof key);
    fault->sites = g_array_new(FALSE, FALSE, sizeof(Site));
    fault->marks = g_array_new(FALSE, FALSE, sizeof(Occurrence));
    g_ptr_array_add(faults->all, fault);
  }
  if (!has_site(fault, occurrence->site))
    g_array_append_val(fault->sites, occurrence->site);
  faults->by_site[occurrence->site] = fault;
  return fault;
}

static void add_mark(const Faults *faults, Fault *fault, const Occurrence *occurrence)
{
  if (view_has(faults->view, occurrence->launch, occurrence->block) &&
      fault->marks->len < MAX_FAULT_MARKS)
    g_array_append_val(fault->marks, *occurrence);
}

Fault *faults_add(Faults *faults, FindingKind kind, Variant variant, const Occurrence *occurrence,
                  const Occurrence *other)
{
  const Region *array = memory_find(faults->memory, occurrence->address);
  Fault *fault = find_or_add(faults, kind, variant, occurrence, array);

  /* Devices keep different numbers of blocks going, so the first to arrive need not be first. */
  bool same_launch = occurrence->launch == fault->first.launch;
  if (fault->count == 0 || (same_launch && occurrence->block < fault->first.block)) {
    fault->first = *occurrence;
    fault->other = other ? *other : (Occurrence){.thread = NONE};
    fault->threads = (ThreadSet){0};
  }
  if (same_launch && occurrence->block == fault->first.block && occurrence->thread != NONE)
    thread_set_add(&fault->threads, occurrence->thread);
  if (same_launch)
    block_set_add(&fault->blocks, occurrence->block);
  fault->count++;
  fault->writes += occurrence->is_write;
  if (array) {
    fault->index_min = MIN(fault->index_min, region_index(array, occurrence->address));
    fault->index_max = MAX(fault->index_max, region_index(array, occurrence->address));
  }

  add_mark(faults, fault, occurrence);
  if (other && other->address)
    add_mark(faults, fault, other);
  if (other && !has_site(fault, other->site))
    g_array_append_val(fault->sites, other->site);
  return fault;
}

Fault *faults_at_site(const Faults *faults, Site site, uint32_t kinds)
{
  for (unsigned i = 0; i < faults->all->len; i++) {
    Fault *fault = g_ptr_array_index(faults->all, i);
    if (kinds >> fault->kind & 1 && has_site(fault, site))
      return fault;
  }
  return NULL;
}

Fault *fault_root(Fault *fault)
{
  while (fault->cause)
    fault = fault->cause;
  return fault;
}

void fault_follows(Fault *fault, Fault *cause)
{
  if (fault && cause && !fault->cause && fault_root(cause) != fault)
    fault->cause = cause;
}

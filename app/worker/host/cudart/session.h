/* One run of host code. The session plays the CUDA runtime: it checks each call, turns the good
 * ones into the engine's Calls, and notes the bad ones as incidents. This header is for app/host.
 */
#pragma once

#include "explain/report.h"
#include "host/cudart/cuda-errors.h"
#include "host/host-run.h"
#include "host/process/process.h"

enum { SESSION_MAX_CALLS = 100000, SESSION_MAX_SECONDS = 120, SESSION_MAX_COPIED_GIB = 2 };

/* Where on the timeline something went wrong, and where the program could learn of it. */
typedef struct {
  int32_t happened;
  int32_t returned; /* the first call to return its error, or NONE */
  int32_t checked;  /* the first cudaGetLastError to, or NONE */
  bool is_ignored;  /* nothing looks at what `returned` returned */
} Trail;

/* A finding about the host code. Its strings are the trace's. */
typedef struct {
  Finding finding;
  Trail trail;
} Incident;

typedef enum { BUFFER_DEVICE, BUFFER_SYMBOL, BUFFER_MANAGED, BUFFER_PINNED } BufferKind;

typedef struct {
  uint64_t address, size;
} Range;

typedef struct {
  BufferKind kind;
  uint64_t address, size; /* on the device */
  const char *name;       /* the host's variable; never NULL */
  uint32_t line;
  bool is_freed;
  uint32_t freed_line;
  uint64_t holder;    /* the address of the pointer that it was allocated into */
  uint32_t lost_line; /* where another allocation went into that pointer; else 0 */

  bool is_typed; /* a kernel has said what it holds */
  ScalarType type;
  Range filled; /* the largest copy into it, while that may yet be the input */
  uint32_t filled_line;
  Incident *spoiler; /* a copy into it that failed; nullable */

  uint64_t host;   /* where the program has it: managed and pinned memory, and symbols */
  uint8_t *mirror; /* for managed and pinned memory, what the device holds; NULL until it's used */

  bool is_used;      /* as device memory */
  bool is_reference; /* it holds what a stand-in library worked out */
  bool is_provided;  /* by us, to a host function */
} Buffer;

typedef struct {
  const Parameter *parameter; /* the one that the pointer is, or is inside */
  uint64_t value;
  Buffer *buffer; /* nullable */
} PointerArgument;

/* What the host knows about one of the engine's launches. */
typedef struct {
  Trail trail;
  GArray *pointers;          /* PointerArgument */
  const char *host_variable; /* that a pointer argument points into; nullable */
  const char *overrides[FIELD_SHARED + 1];
} LaunchNote;

/* An error code that is waiting, with the trail that it came from (nullable). */
typedef struct {
  CudaError code;
  Trail *trail;
} Failure;

typedef struct Wrapper Wrapper;

typedef struct {
  const Setup *setup;
  Trace *trace;
  Process *process;
  Wrapper *wrapper; /* NULL for main */
  GError *error;    /* why the run can't go on */
  bool is_hurried;
  bool is_prepared; /* by a function whose twin, which frees, is not called */
  Setback setback;

  Execution *execution;
  GArray *calls; /* Call */
  uint64_t copied_bytes;

  GArray *timeline;     /* HostCall */
  GPtrArray *incidents; /* Incident */
  GPtrArray *launches;  /* LaunchNote */
  GPtrArray *buffers;   /* Buffer, by id; NULL for the ids of shared and local arrays */
  GPtrArray *shared;    /* those of them that have a `host` address */
  uint64_t allocated_bytes;
  GHashTable *kernels;       /* host address -> Kernel */
  GHashTable *shared_limits; /* Kernel -> the bytes that it opted in to */
  GArray *handles;           /* see api-device.c */

  /* The call at hand. */
  uint32_t line;
  const char *names[2]; /* of the variables behind its first two arguments; nullable */
  bool is_ignored;      /* nothing looks at its result */
  bool is_library;      /* a stand-in library makes it */
  Trail *cause;         /* of the error that it is about to return; nullable */

  Failure last, pending, sticky; /* `pending` becomes `sticky` at the next synchronising call */
  FindingKind fatal_kind;        /* of the fault behind `pending` */
  Incident *failed_allocation;   /* the latest */
  size_t printed_by_kernels;     /* how much of Execution.printed the program's output has */

  Range input;
  Buffer *output; /* nullable */
  bool has_read, output_is_final;
  bool output_is_unread; /* we found it on the device; any read by the program replaces it */
} Session;

/* session.c */
Session *session_new(const Platform *platform, const Plan *plan, const Setup *setup, Trace *trace);
void session_free(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)
bool session_run(Session *session, const Spawn *spawn, GError **error);

/* Keeps the call, with its bytes, and has the engine make it. */
void session_perform(Session *session, Call call, void *read_into);
HostCall *session_add_row(Session *session, HostCallKind kind, const char *name);
HostCall *session_row(const Session *session); /* of the call at hand */

/* An error at the call at hand. Repeats on one line are counted in the first, and return NULL; so
 * do those that only follow from `cause`, which is nullable. */
Finding *session_report(Session *session, FindingKind kind, Incident *cause);
Incident *session_cause(const Session *session); /* what the latest report was filed under */

/* Stores a call's result where the program asked for it. */
CudaError session_answer(Session *session, uint64_t address, const void *bytes, size_t size);

/* buffers.c */
Buffer *buffer_add(Session *session, BufferKind kind, uint64_t size, const char *name);
Buffer *buffer_at(const Session *session, uint64_t address);      /* nullable */
Buffer *buffer_at_host(const Session *session, uint64_t address); /* nullable */
void buffer_release(Session *session, Buffer *buffer);
void buffer_free(void *buffer);

/* Writes and reads that also decide what the run's input and output are. */
void buffer_write(Session *session, uint64_t address, GBytes *bytes);
void buffer_read(Session *session, uint64_t address, uint64_t size, void *bytes);
void buffer_copy(Session *session, uint64_t to, uint64_t from, uint64_t size);
void buffers_choose_input(Session *session, const GArray *pointers);
void buffers_note_generated(Session *session, const GArray *pointers); /* after a launch */
bool buffers_have_whole_output(const Session *session);
void buffers_mark_output(Session *session); /* at the end */

/* mirror.c: managed and pinned memory lives in the program, and visits the device for a launch. */
void mirror_translate(const Session *session, uint8_t *bytes, uint64_t size);
void mirror_variable(Session *session, Buffer *buffer); /* makes a symbol __managed__ */
void mirror_send(Session *session, const GArray *pointers);
void mirror_return(Session *session);

/* incidents.c */
void incidents_add_ending(Session *session, const char *stop_reason, Severity severity);
void incidents_add_leaks(Session *session);

/* merge.c: adds the incidents and the timeline to a trace that has the kernels' findings. */
void merge_into_trace(Session *session);

/* The runtime's functions, by the name that api.c gives them. `values` are the arguments. */
typedef CudaError ApiFunction(Session *session, const uint64_t *values);
ApiFunction api_malloc, api_malloc_managed, api_malloc_host, api_free, api_free_host, api_libc_free,
    api_memory_info, api_pointer_kind, api_register_variable, api_symbol_address;
ApiFunction api_copy, api_copy_to_symbol, api_copy_from_symbol, api_fill, api_library_copy;
ApiFunction api_register_kernel, api_launch, api_kernel_attribute;
ApiFunction api_reset, api_set_device, api_properties, api_error_name, api_error_words,
    api_create_handle, api_destroy_handle, api_use_handle, api_record_event, api_elapsed_time;
ApiFunction api_enter, api_leave, api_missing_file;

typedef enum {
  API_UNLISTED = 1 << 0, /* has no place on the timeline, and ignores sticky errors */
  API_WAITS = 1 << 1,    /* for the kernels so far */
  API_CLEARS = 1 << 2,   /* the last error */
  API_DESPITE_FAULT = 1 << 3,
} ApiTrait;

typedef struct {
  const char *name;
  ApiFunction *function; /* NULL if there is nothing to do */
  HostCallKind kind;
  unsigned traits;
} Api;

const Api *api_find(const char *name); /* nullable */

/* A mangled name that the program sends; NULL if it is beyond reason. Free it. */
char *api_fetch_symbol(Session *session, uint64_t address, uint64_t length);

/* "1,048,576". Valid as long as the trace is. */
const char *session_number(const Session *session, uint64_t number);

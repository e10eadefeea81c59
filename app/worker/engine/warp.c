/* Performs shuffles, votes and __syncwarp with CUDA's semantics, and checks their masks. */
#include "engine/block.h"

typedef struct {
  Block *block;
  Faults *faults;
  unsigned warp;
  Thread *lanes;
  Collective kind;
  uint32_t mask;
  uint32_t present; /* the lanes that have called it */
} Meeting;

static Collective kind_at(const Faults *faults, const Thread *thread)
{
  return program_op(faults->program, thread->site)->which;
}

static Fault *report(const Meeting *meeting, Variant variant, unsigned lane, unsigned other_lane)
{
  bool calls = meeting->present >> lane & 1;
  unsigned first_thread = meeting->warp * WARP_SIZE;
  Occurrence occurrence = block_occurrence(&meeting->block->state, (int32_t)(first_thread + lane),
                                           meeting->lanes[calls ? lane : other_lane].site);
  occurrence.value = meeting->mask;
  Occurrence other = occurrence;
  other.thread = (int32_t)(first_thread + other_lane);
  return faults_add(meeting->faults, FINDING_WARP_MASK, variant, &occurrence, &other);
}

/* A lane that would read outside its group of `width` lanes gets its own value. */
static unsigned source_lane(Collective kind, unsigned lane, uint32_t operand, uint32_t width)
{
  unsigned within = (width - 1) % WARP_SIZE;
  unsigned lowest = lane & ~within;
  operand %= WARP_SIZE;
  switch (kind) {
  case COLLECTIVE_SHUFFLE:
    return lowest | (operand & within);
  case COLLECTIVE_SHUFFLE_UP:
    return lane >= lowest + operand ? lane - operand : lane;
  case COLLECTIVE_SHUFFLE_DOWN:
    return lane + operand <= lowest + within ? lane + operand : lane;
  default:
    return (lane ^ operand) <= lowest + within ? lane ^ operand : lane;
  }
}

/* An undefined value is only an error once it matters: reductions shuffle some in and drop them. */
static void shuffle(const Meeting *meeting, Fault *broken)
{
  struct {
    uint64_t value;
    Summary summary;
    Origin origin;
  } sent[WARP_SIZE];
  FOR_EACH_LANE(lane, meeting->present)
  {
    sent[lane].value = meeting->lanes[lane].value;
    sent[lane].summary = meeting->lanes[lane].summary;
    sent[lane].origin = meeting->lanes[lane].origin;
  }
  FOR_EACH_LANE(lane, meeting->present)
  {
    Thread *thread = &meeting->lanes[lane];
    unsigned source = source_lane(meeting->kind, lane, thread->lane, thread->width);
    thread->lane = (meeting->warp * WARP_SIZE) + source;
    if (meeting->present >> source & 1) {
      thread->value = sent[source].value;
      thread->summary = sent[source].summary;
      thread->origin = sent[source].origin;
      continue;
    }
    Fault *fault = report(meeting, VARIANT_SOURCE_ABSENT, lane, source);
    if (fault->count == 1) {
      fault->severity = SEVERITY_WARNING;
      fault_follows(fault, broken);
    }
    thread->value = 0;
    thread->summary = summary_make(SUMMARY_SPOILED, thread->site, 0);
    thread->origin = 0;
  }
}

static void vote(const Meeting *meeting)
{
  uint32_t ballot = 0;
  bool depends = false;
  FOR_EACH_LANE(lane, meeting->present)
  {
    ballot |= (uint32_t)(meeting->lanes[lane].value != 0) << lane;
    depends |= summary_kind(meeting->lanes[lane].summary) != SUMMARY_CONSTANT;
  }
  uint32_t answer = meeting->kind == COLLECTIVE_ALL ? ballot == meeting->present : ballot;
  FOR_EACH_LANE(lane, meeting->present)
  {
    meeting->lanes[lane].value =
        meeting->kind == COLLECTIVE_ACTIVE_MASK ? meeting->present : answer;
    meeting->lanes[lane].summary = summary_make(depends ? SUMMARY_UNKNOWN : SUMMARY_CONSTANT, 0, 0);
    meeting->lanes[lane].origin = 0;
  }
}

/* Returns an error that it found, or NULL. */
static Fault *check_mask(const Meeting *meeting, uint32_t absent)
{
  const Warp *warp = &meeting->block->warps[meeting->warp];
  unsigned caller = __builtin_ctz(meeting->present);
  Fault *fault = NULL;
  FOR_EACH_LANE(lane, meeting->present & ~meeting->mask)
  fault = report(meeting, VARIANT_CALLER_UNNAMED, lane, lane);
  FOR_EACH_LANE(lane, absent)
  fault = report(meeting, VARIANT_LANE_ABSENT, lane, caller);

  /* CUDA excuses a lane that has ended. One that skipped the call and worked on was still missed.
   */
  Fault *passed = NULL;
  FOR_EACH_LANE(lane, meeting->mask & warp->lanes[STOP_EXIT])
  if (meeting->block->paces[(meeting->warp * WARP_SIZE) + lane].latest_access >
      meeting->lanes[caller].site) {
    passed = report(meeting, VARIANT_LANE_PASSED_BY, lane, caller);
    passed->severity = SEVERITY_WARNING;
  }
  return fault ? fault : passed;
}

static unsigned perform(const Meeting *meeting, Ordering *ordering, Fault *broken)
{
  Block *block = meeting->block;
  block_move_lanes(block, meeting->warp, meeting->present, STOP_COLLECTIVE, STOP_FUEL);
  if (meeting->kind <= COLLECTIVE_SHUFFLE_XOR) {
    shuffle(meeting, broken);
    return RELEASED_SHUFFLE;
  }
  vote(meeting);
  if (meeting->kind != COLLECTIVE_SYNC)
    return 0;
  ordering_sync_warp(ordering, &block->state.order, meeting->warp, meeting->present);
  return RELEASED_SYNC_WARP;
}

unsigned warp_settle(Block *block, unsigned warp, Faults *faults, Ordering *ordering, bool force)
{
  const uint32_t *stopped = block->warps[warp].lanes;
  Meeting meeting = {
      .block = block, .faults = faults, .warp = warp, .lanes = &block->threads[warp * WARP_SIZE]};
  uint32_t alive = stopped[STOP_FUEL] | stopped[STOP_BARRIER] | stopped[STOP_COLLECTIVE] |
                   stopped[STOP_ATOMIC] | stopped[STOP_VOLATILE];
  uint32_t asking_who_is_active = 0;
  unsigned released = 0;
  for (uint32_t left = stopped[STOP_COLLECTIVE]; left; left &= ~meeting.present) {
    meeting.kind = kind_at(faults, &meeting.lanes[__builtin_ctz(left)]);
    meeting.mask = meeting.lanes[__builtin_ctz(left)].mask;
    meeting.present = 0;
    FOR_EACH_LANE(lane, left)
    if (kind_at(faults, &meeting.lanes[lane]) == meeting.kind &&
        meeting.lanes[lane].mask == meeting.mask)
      meeting.present |= 1U << lane;
    uint32_t absent = meeting.mask & alive & ~meeting.present;
    if (meeting.kind == COLLECTIVE_ACTIVE_MASK)
      asking_who_is_active = meeting.present;
    else if (!absent || force)
      released |= perform(&meeting, ordering, check_mask(&meeting, absent));
  }

  /* The active lanes are those that have come to the same call when no other can catch up. */
  if (asking_who_is_active &&
      !(stopped[STOP_FUEL] | stopped[STOP_ATOMIC] | stopped[STOP_VOLATILE])) {
    meeting.kind = COLLECTIVE_ACTIVE_MASK;
    meeting.present = block_earliest_lanes(block, warp, asking_who_is_active);
    perform(&meeting, ordering, NULL);
  }
  return released;
}

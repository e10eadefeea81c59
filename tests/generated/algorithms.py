"""The ways in which one block scans one tile, as templates with their possible slips.

The tile is in the shared array $s, or in each thread's x. Each algorithm ends with a barrier.
kernels.py fills in the $words, and adds the loads and stores.
"""
from dataclasses import dataclass


@dataclass(frozen=True)
class Algorithm:
    name: str
    body: str
    items: int = 1  # for each thread
    buffers: int = 1  # tiles of shared memory; with none, the values stay in registers
    shared: str = ""  # other declarations
    inclusive: str = "$s[$j]"  # element j's results; empty if the algorithm doesn't leave one
    exclusive: str = ""
    total: str = "$s[$tile - `index: 1 ~ 2`]"
    min_threads: int = 4


KOGGE_STONE = Algorithm("Kogge-Stone", """
    for (int $d = `bound: 1 ~ 2`; $d < `bound: $tile ~ $tile / 2`; `stride: $d *= 2 ~ $d *= 4`) {
        $Acc left = $identity;
        if ($t `comparison: >= ~ >` $d)
            left = $s[`index: $t - $d ~ $t - $d + 1 ~ $t - 1`];
        $barrier
        $s[$t] $accumulate left;
        $barrier
    }""")

HILLIS_STEELE = Algorithm("Hillis-Steele", """
    int from = 0;
    for (int $d = 1; $d `comparison: < ~ <=` $tile; `stride: $d <<= 1 ~ $d <<= 2 ~ $d++`) {
        int to = $tile - from;
        $Acc x = $s[from + $t];
        if ($t `comparison: >= ~ >` $d)
            x $accumulate $s[`index: from ~ to` + $t - $d];
        $s[to + $t] = x;
        from = to;
        $barrier
    }""", buffers=2, inclusive="$s[from + $j]", total="$s[`index: from ~ 0` + $tile - 1]")

BLELLOCH = Algorithm("Blelloch", """
    for (int $d = 1; $d < `bound: $tile ~ $tile / 2 ~ $tile / 4`; $d *= 2) {
        int right = 2 * $d * ($t + 1) - `index: 1 ~ 2`;
        if (right `comparison: < ~ <=` $tile)
            $s[right] $accumulate $s[right - $d];
        $barrier
    }
    if ($t == 0) {
        root = $s[$tile - 1];
        $s[$tile - `index: 1 ~ 2`] = $identity;
    }
    $barrier
    for (int $d = $tile / 2; $d `comparison: >= ~ >` 1; `stride: $d /= 2 ~ $d /= 4`) {
        int right = 2 * $d * ($t + 1) - 1;
        if (right < $tile) {
            $Acc left = $s[right - $d];
            $s[right - $d] = $s[right];
            $s[right] $accumulate left;
        }
        $barrier
    }""", items=2, shared="__shared__ $Acc root;", inclusive="", exclusive="$s[$j]", total="root")

BRENT_KUNG = Algorithm("Brent-Kung", """
    for (int $d = 1; $d `comparison: <= ~ <` $threads; $d *= 2) {
        int k = ($t + 1) * 2 * $d - 1;
        if (k < $tile)
            $s[k] $accumulate $s[`index: k - $d ~ k - 1`];
        $barrier
    }
    for (int $d = $tile / `bound: 4 ~ 8 ~ 2`; $d > `bound: 0 ~ 1`; `stride: $d /= 2 ~ $d /= 4`) {
        int k = ($t + 1) * 2 * $d - 1;
        if (k + $d `comparison: < ~ <=` $tile)
            $s[k + $d] $accumulate $s[k];
        $barrier
    }""", items=2)

SKLANSKY = Algorithm("Sklansky", """
    for (int $d = 1; $d < `bound: $tile ~ $threads`; `stride: $d *= 2 ~ $d *= 4`) {
        int middle = $t / $d * 2 * $d + $d;
        $s[middle + $t % $d] $accumulate $s[`index: middle - 1 ~ middle - $d ~ middle`];
        $barrier
    }""", items=2)

WARP_SHUFFLE = Algorithm("warp shuffle", """
    int lane = $t % 32, warp = $t / 32;
    for (int $d = 1; $d < `bound: 32 ~ 16`; `stride: $d *= 2 ~ $d *= 4`) {
        $Acc left = __shfl_up_sync(0xffffffff, x, `index: $d ~ 1`);
        if (lane `comparison: >= ~ >` $d)
            x $accumulate left;
    }
    $Acc before = __shfl_up_sync(0xffffffff, x, 1);
    if (lane == 0)
        before = $identity;
    if (lane == `index: 31 ~ 30`)
        warp_sums[warp] = x;
    $barrier
    if ($t == 0)
        for (int w = 1; w < $threads / 32; w++)
            warp_sums[w] $accumulate warp_sums[w - 1];
    $barrier
    if (warp > `missing carry: 0 ~ 1`) {
        x $accumulate warp_sums[warp - 1];
        before $accumulate warp_sums[warp - 1];
    }
    $barrier""", buffers=0, shared="__shared__ $Acc warp_sums[32];", inclusive="x",
                         exclusive="before", total="warp_sums[$threads / 32 - 1]", min_threads=32)

COARSENED = """
    int first = $t * $items;
    for (int k = `bound: 1 ~ 2`; k < $items; k++)
        $s[first + k] $accumulate $s[first + k - 1];
    partial[$t] = $s[first + $items - `index: 1 ~ 2`];
    $barrier
    for (int $d = 1; $d < `bound: $threads ~ $threads / 2`; $d *= 2) {
        $Acc left = $t `comparison: >= ~ >` $d ? partial[$t - $d] : $identity;
        $barrier
        partial[$t] $accumulate left;
        $barrier
    }
    if ($t > `missing carry: 0 ~ 1`)
        for (int k = 0; k < $items; k++)
            $s[first + k] $accumulate partial[`index: $t - 1 ~ $t`];
    $barrier"""

ALGORITHMS = [KOGGE_STONE, HILLIS_STEELE, BLELLOCH, BRENT_KUNG, SKLANSKY, WARP_SHUFFLE] + [
    Algorithm("coarsened", COARSENED, items, shared="__shared__ $Acc partial[$constant_threads];")
    for items in (3, 4)]

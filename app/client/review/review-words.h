/* Puts a review into words. Free the results. */
#pragma once

#include "review/review.h"

/* The worst claim's sentence, which names that claim if there are several. */
char *review_describe(const Review *review);

/* The notes of the claim's run, the sizes that it skipped, and the entries that were not judged.
 * Until there is a review, that and the claim are NULL. */
GStrv review_describe_notes(const Review *review, const Claim *claim, const Trace *trace);

/* "1, 6 and 100", from int64_t. */
char *review_list_sizes(const GArray *sizes);

package jobstats.web.page;

import jobstats.web.http.Problem;

/** A form as it was sent, and what is wrong with it. */
public record RefusedSearch(Filters filters, Problem problem) {}

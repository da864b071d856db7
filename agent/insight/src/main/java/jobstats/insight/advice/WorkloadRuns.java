package jobstats.insight.advice;

import jobstats.core.job.Attempt;

/** A history, with the last run to be submitted, which tells how its jobs ask for things. */
public record WorkloadRuns(Attempt latest, History history) {}

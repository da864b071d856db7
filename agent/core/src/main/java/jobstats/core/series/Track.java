package jobstats.core.series;

import jobstats.core.job.Job;

/**
 * A stretch of one quantity of one job in one place, in our units. It is never empty.
 *
 * @param card of a GPU
 * @param inherited whether the place's counters were counting before the job began
 */
public record Track(
    Job job,
    String exporter,
    Place place,
    Card card,
    Quantity quantity,
    Samples samples,
    boolean inherited) {}

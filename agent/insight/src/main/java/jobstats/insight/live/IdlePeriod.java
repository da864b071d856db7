package jobstats.insight.live;

/**
 * A time in which GPUs were seen to do nothing, in seconds.
 *
 * @param seconds without any for which the job may have been suspended
 * @param longer whether it may really be longer
 * @param resumes whether later samples show work again
 */
public record IdlePeriod(long since, long seconds, boolean longer, boolean resumes) {}

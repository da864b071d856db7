package jobstats.web.job;

import jobstats.core.job.JobId;

/** A job that the controller has, and of which no attempt to show is in the database. */
public record WaitingJob(JobId id, String name, String state, String reason) {}

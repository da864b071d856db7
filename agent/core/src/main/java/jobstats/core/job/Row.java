package jobstats.core.job;

import java.util.OptionalLong;

/**
 * A job's row in Slurm's accounting.
 *
 * @param key the unsigned {@code job_db_inx}, if the row was read through SQL
 * @param comment the AdminComment; empty if there is none
 * @param newest whether no later attempt or job has the same raw id
 * @param recordedStart as in the row. After a resize, Slurm may put the whole job's start there.
 */
public record Row(
    Job job,
    OptionalLong key,
    JobState state,
    String comment,
    boolean newest,
    long recordedStart) {}

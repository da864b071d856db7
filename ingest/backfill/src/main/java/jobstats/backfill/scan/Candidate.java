package jobstats.backfill.scan;

/** A row that may need work: its unsigned key, and when its job ended. */
public record Candidate(long key, long end) {}

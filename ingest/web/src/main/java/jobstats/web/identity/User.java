package jobstats.web.identity;

/** A Unix user. Jobs belong to the number; the name is for people. */
public record User(long uid, String name) {}

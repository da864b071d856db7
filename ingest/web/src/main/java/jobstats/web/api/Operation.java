package jobstats.web.api;

/** What a route of the API takes and answers. */
public record Operation(String summary) {}

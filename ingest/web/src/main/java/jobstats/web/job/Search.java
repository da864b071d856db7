package jobstats.web.job;

import jobstats.core.accounting.JobQuery;
import jobstats.web.identity.Visibility;

/**
 * Which jobs a viewer asks for.
 *
 * @param namePart empty for any name
 */
public record Search(String cluster, Visibility visibility, JobQuery query, String namePart) {}

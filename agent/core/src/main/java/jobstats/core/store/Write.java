package jobstats.core.store;

import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/** A comment for a row, to be written only if the row is still as it was read. */
public record Write(Row row, Js1 comment) {}

package jobstats.insight.live;

import jobstats.core.series.Place;

/** One GPU that does nothing, by its node and its exporter's number. */
public record IdleGpu(Place place, IdlePeriod period) {}

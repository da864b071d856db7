package jobstats.web.bundle;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import jobstats.core.fault.Printable;
import jobstats.energy.job.Trace;
import org.jfree.chart.ChartFactory;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.ValueAxis;
import org.jfree.chart.plot.IntervalMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.Layer;
import org.jfree.chart.ui.LengthAdjustmentType;
import org.jfree.chart.ui.RectangleAnchor;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.DefaultXYDataset;

/** Draws a job's power as PNG pictures. */
final class BundlePictures {
  /** Each takes a tenth of a second to draw. */
  static final int MAX_DEVICES = 64;

  private static final int MAX_PHASES = 12;
  private static final Font TEXT = new Font(Font.SANS_SERIF, Font.PLAIN, 13);

  /** Okabe and Ito's colours, which the colour-blind can tell apart. */
  private static final Map<String, Color> COLOURS =
      Map.of(
          "Total",
          new Color(0x222222),
          "CPU",
          new Color(0x0072b2),
          "DRAM",
          new Color(0xe69f00),
          "GPU",
          new Color(0x009e73),
          "TDP",
          new Color(0xd55e00));

  private final BundleData run;
  private final List<Bundle.Phase> phases;
  private final int unitSeconds;

  BundlePictures(BundleData run) {
    this.run = run;
    this.phases = run.phases().stream().skip(2).limit(MAX_PHASES).toList();
    long seconds = run.job().span();
    this.unitSeconds = seconds > 3 * 3600 ? 3600 : seconds > 300 ? 60 : 1;
  }

  /** The pictures by the last part of their names: {@code global}, then such as {@code n1-0}. */
  Map<String, byte[]> draw() {
    Map<String, byte[]> pictures = new LinkedHashMap<>();
    if (!run.units().isEmpty()) {
      pictures.put(
          "global", picture("Job " + run.job().label(), run.units(), OptionalDouble.empty()));
    }
    for (BundleData.Unit unit : run.units().stream().limit(MAX_DEVICES).toList()) {
      String name = (unit.node() + "-" + unit.name()).replaceAll("[^A-Za-z0-9_.-]", "_");
      String title = unit.node() + ", " + (unit.gpu() ? "" : "socket ") + unit.name();
      String model = unit.model().isEmpty() ? "" : " (" + unit.model() + ")";
      pictures.put(name, picture(title + model, List.of(unit), unit.tdp()));
    }
    return pictures;
  }

  private byte[] picture(String title, List<BundleData.Unit> units, OptionalDouble tdp) {
    Map<String, List<Trace>> lines = new LinkedHashMap<>();
    lines.put(
        "CPU",
        units.stream()
            .filter(unit -> !unit.gpu())
            .flatMap(unit -> unit.processor().stream())
            .toList());
    lines.put("DRAM", units.stream().flatMap(unit -> unit.dram().stream()).toList());
    lines.put(
        "GPU",
        units.stream().filter(BundleData.Unit::gpu).flatMap(BundleData.Unit::traces).toList());
    lines.values().removeIf(List::isEmpty);
    if (lines.size() > 1 && units.size() > 1) {
      lines.put("Total", units.stream().flatMap(BundleData.Unit::traces).toList());
    }
    DefaultXYDataset data = new DefaultXYDataset();
    lines.forEach((name, traces) -> data.addSeries(name, steps(traces)));
    double end = (double) run.job().span() / unitSeconds;
    tdp.ifPresent(watts -> data.addSeries("TDP", new double[][] {{0, end}, {watts, watts}}));
    JFreeChart chart =
        ChartFactory.createXYLineChart(
            Printable.excerpt(title, 80),
            (unitSeconds == 1 ? "Seconds" : unitSeconds == 60 ? "Minutes" : "Hours")
                + " from the start",
            "Watts",
            data);
    style(chart, data);
    chart.getXYPlot().getDomainAxis().setRange(0, Math.max(end, 1e-3));
    try {
      return ChartUtils.encodeAsPNG(chart.createBufferedImage(900, 360));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A flat piece for each step, and a gap where nothing was measured. */
  private double[][] steps(List<Trace> traces) {
    double[] watts = run.watts(traces.stream());
    double[][] points = new double[2][2 * watts.length];
    Arrays.setAll(points[0], i -> Math.ceilDiv(i, 2) * run.profile().stepSeconds() / unitSeconds);
    Arrays.setAll(
        points[1],
        i ->
            traces.stream().anyMatch(trace -> trace.watts(i / 2).isPresent())
                ? watts[i / 2]
                : Double.NaN);
    return points;
  }

  private void style(JFreeChart chart, DefaultXYDataset data) {
    chart.getTitle().setFont(TEXT.deriveFont(Font.BOLD, 16));
    chart.getLegend().setItemFont(TEXT);
    // Room for the last label of the time axis.
    chart.setPadding(new RectangleInsets(0, 0, 0, 16));
    XYPlot plot = chart.getXYPlot();
    plot.setBackgroundPaint(Color.WHITE);
    plot.setOutlineVisible(false);
    plot.setDomainGridlinesVisible(false);
    plot.setRangeGridlinePaint(new Color(0xdddddd));
    plot.setRangeGridlineStroke(new BasicStroke(1));
    for (ValueAxis axis : List.of(plot.getDomainAxis(), plot.getRangeAxis())) {
      axis.setLabelFont(TEXT);
      axis.setTickLabelFont(TEXT);
    }
    ((NumberAxis) plot.getRangeAxis()).setAutoRangeIncludesZero(true);
    plot.getRangeAxis().setUpperMargin(0.15);
    for (int i = 0; i < data.getSeriesCount(); i++) {
      plot.getRenderer().setSeriesPaint(i, COLOURS.get(data.getSeriesKey(i).toString()));
      plot.getRenderer().setSeriesStroke(i, new BasicStroke(1.6f));
    }
    // The names stand in lanes, each as wide as its phase or its letters.
    List<Double> laneEnds = new ArrayList<>();
    for (Bundle.Phase phase : phases) {
      int lane =
          IntStream.range(0, laneEnds.size())
              .filter(i -> laneEnds.get(i) <= phase.startSeconds())
              .findFirst()
              .orElse(laneEnds.size());
      if (lane == laneEnds.size()) {
        laneEnds.add(0.0);
      }
      laneEnds.set(
          lane,
          Math.max(
              phase.stopSeconds(),
              phase.startSeconds()
                  + (double) run.job().span() * (Math.min(20, phase.name().length()) + 2) / 100));
      IntervalMarker band =
          new IntervalMarker(
              phase.startSeconds() / unitSeconds,
              phase.stopSeconds() / unitSeconds,
              new Color(0xe8eef7));
      band.setOutlinePaint(new Color(0xb8c6dc));
      band.setLabel(Printable.excerpt(phase.name(), 20));
      band.setLabelFont(TEXT);
      band.setLabelBackgroundColor(new Color(0, true));
      band.setLabelAnchor(RectangleAnchor.TOP_LEFT);
      band.setLabelOffsetType(LengthAdjustmentType.CONTRACT);
      band.setLabelOffset(new RectangleInsets(2 + 15 * lane, 2, 0, 0));
      band.setLabelTextAnchor(TextAnchor.TOP_LEFT);
      plot.addDomainMarker(band, Layer.BACKGROUND);
    }
  }
}

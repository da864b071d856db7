package jobstats.insight.nodes;

/**
 * A node, or one of its GPUs.
 *
 * @param gpu as summaries name it; empty for the whole node
 */
public record NodePart(String node, String gpu) {
  public boolean isGpu() {
    return !gpu.isEmpty();
  }

  /** Such as {@code n17} or {@code n17 GPU 2}. */
  public String words() {
    return node + (isGpu() ? " GPU " + gpu : "");
  }
}

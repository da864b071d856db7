package jobstats.web.page;

import java.util.List;
import java.util.Optional;
import jobstats.core.config.ServerConfig;
import jobstats.web.http.Problem;
import jobstats.web.upload.Upload;

/** A user's uploads, and why the last one was refused, if it was. */
public record BundlesPage(
    List<Upload> uploads, ServerConfig.UploadLimits limits, Optional<Problem> problem) {
  public long used() {
    return uploads.stream().mapToLong(Upload::bytes).sum();
  }
}

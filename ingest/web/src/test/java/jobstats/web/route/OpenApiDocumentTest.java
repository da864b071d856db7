package jobstats.web.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import jobstats.core.json.Json;
import jobstats.web.http.Route;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenApiDocumentTest {
  @Test
  void aRouteOfTheApiNeedsAnOperation() {
    assertThatThrownBy(() -> Route.get("/api/v1/new", Route.Audience.USER, _ -> {}))
        .hasMessageContaining("GET /api/v1/new needs an Operation");
  }

  @ParameterizedTest
  @CsvSource({"'', /", "/tools/jobstats, /tools/jobstats"})
  void pathsLieBelowTheServersOwnAndPagesAreLeftOut(String basePath, String server) {
    List<Route> routes =
        IndexRoutes.with(List.of(Route.get("/jobs", Route.Audience.USER, _ -> {})), basePath);

    Json document = OpenApiDocument.of(routes, basePath);

    assertThat(document.at("servers").elements().getFirst().at("url").text()).hasValue(server);
    assertThat(document.at("paths").members())
        .containsOnlyKeys("/api/v1/openapi.json", "/api/v1/routes");
  }
}

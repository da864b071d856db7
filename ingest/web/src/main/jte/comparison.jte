@import jobstats.core.json.JsonWriter
@import jobstats.core.text.Figures
@import jobstats.insight.table.Mark
@import jobstats.web.http.Frame
@import jobstats.web.page.Show
@import jobstats.web.upload.Comparison
@param Frame frame
@param Comparison page
!{var power = page.power();}
@template.layout(frame = frame, title = "Bundles", plots = power.isPresent(), body = @`
  <h1>${page.columns().size() == 1 ? "Energy bundle" : page.columns().size() + " bundles, side by side"}</h1>
  <div class="card scroll" tabindex="0" role="region" aria-label="Figures">
    <table class="stacked">
      <thead><tr><th>File</th><th>Job</th><th>Started</th><th class="n">Run time</th><th class="n">Energy</th><th class="n">CO₂e</th><th class="n">Before PUE</th><th class="n">Whole servers</th><th class="n">Their CO₂e</th><th>Label</th></tr></thead>
      <tbody>
      @for(var column : page.columns())
        !{var bundle = column.bundle(); var basis = bundle.basis();}
        <tr>
          <th scope="row" class="name">${Show.text(page.name(column))} <span class="aside">${basis.words()}</span></th>
          <td data-label="Job">${Show.text(column.upload().jobId())}</td>
          @template.bundle.started(time = bundle.started())
          <td data-label="Run time" class="n">${Figures.duration(Math.round(bundle.seconds()))}</td>
          <td data-label="Energy" class="n">${basis.energy(bundle.jobKwh())}</td>
          <td data-label="CO₂e" class="n">${basis.carbon(bundle.jobGrams())}</td>
          <td data-label="Before PUE" class="n">${basis.joules(bundle.joules())}</td>
          <td data-label="Whole servers" class="n">${basis.energy(bundle.serverKwh())}</td>
          <td data-label="Their CO₂e" class="n">${basis.carbon(bundle.carbonGrams())}</td>
          <td data-label="Label">@template.label(rating = bundle.efficiency())</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
  <p class="none">Energy and CO₂e are those of <code>jobstats energy</code>, with PUE, where the bundle has them. Whole servers is an estimate that adds boards, fans and power supplies, also with PUE. ${Mark.PAGE_LEGEND}</p>
  @for(var column : page.columns())
    @if(!column.bundle().gaps().isEmpty())
      <p class="card note INFO"><strong>${Show.text(page.name(column))}:</strong> ${String.join(" ", column.bundle().gaps())}</p>
    @endif
  @endfor
  @if(power.isPresent())
    <section id="plots" data-fixed="${JsonWriter.compact(power.get().json())}">
      @template.zoom(title = "From the start of the run", keys = java.util.List.of("power"))
    </section>
  @endif
  @for(var column : page.columns())
    @template.parts(name = page.name(column), bundle = column.bundle())
  @endfor
`)

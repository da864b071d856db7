@import jobstats.core.fault.Printable
@import jobstats.core.text.Figures
@import jobstats.web.bundle.Bundle
@import jobstats.web.page.Show
@param String name
@param Bundle bundle
!{int most = 1000;}
@if(!bundle.devices().isEmpty())
  <h2>Devices of ${Show.text(name)}</h2>
  <div class="card scroll" tabindex="0" role="region" aria-label="Devices of ${Show.text(name)}">
    <table class="tight">
      <thead><tr><th>Node</th><th>Device</th><th>Model</th><th class="n">Energy</th><th class="n">TDP</th></tr></thead>
      <tbody>
      @for(var device : bundle.devices().stream().limit(most).toList())
        <tr>
          <th scope="row">${Printable.excerpt(device.node(), 64)}</th>
          <td>${Printable.excerpt(device.name(), 64)}</td>
          <td>${Printable.excerpt(device.model(), 64)}</td>
          <td class="n">${Show.joules(device.joules())}</td>
          <td class="n">${Show.watts(device.tdp())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
@endif
@if(!bundle.phases().isEmpty())
  <h2>Phases of ${Show.text(name)}</h2>
  <div class="card scroll" tabindex="0" role="region" aria-label="Phases of ${Show.text(name)}">
    <table class="tight">
      <thead><tr><th>Phase</th><th class="n">From</th><th class="n">To</th><th class="n">Energy</th></tr></thead>
      <tbody>
      @for(var phase : bundle.phases().stream().limit(most).toList())
        <tr>
          <th scope="row">${Printable.excerpt(phase.name(), 70)}</th>
          <td class="n">${Figures.duration(Math.round(phase.startSeconds()))}</td>
          <td class="n">${Figures.duration(Math.round(phase.stopSeconds()))}</td>
          <td class="n">${Show.joules(phase.joules())}</td>
        </tr>
      @endfor
      </tbody>
    </table>
  </div>
@endif
@if(Math.max(bundle.devices().size(), bundle.phases().size()) > most)
  <p class="none">Only the first ${most} rows are shown.</p>
@endif

@import java.util.Optional
@import jobstats.web.bundle.Rating
@param Optional<Rating> rating
@if(rating.isPresent())
<span class="badge plain">${rating.get().label().name()}</span> ${rating.get().percent()} of TDP
@else
<span class="none">–</span>
@endif

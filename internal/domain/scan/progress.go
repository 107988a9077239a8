package scan

import (
	"fmt"
	"slices"
	"time"

	"assay/internal/scanmodel/outcome"
	"assay/internal/scanmodel/spec"
)

// bands gives each phase its stretch of the percentage. Only completion reaches 100.
var bands = map[spec.Phase]struct{ from, to float64 }{
	spec.Reconnaissance: {0, 20},
	spec.Discovery:      {20, 90},
	spec.Validation:     {90, 99},
}

// Advance records the work done. The percentage never falls, although a step
// that resumes from a checkpoint redoes some of it.
func (s *Scan) Advance(work outcome.Progress) {
	work.Requests = max(work.Requests, s.Work.Requests)
	band := bands[s.Phase]
	s.Work, s.Percent = work, max(s.Percent, int(band.from+(band.to-band.from)*min(1, work.PhaseDone)))
}

// PhaseStatus is pending, running or completed, or how the scan ended during the phase.
func (s Scan) PhaseStatus(phase spec.Phase) string {
	switch asked, reached := slices.Index(spec.Phases, phase), slices.Index(spec.Phases, s.Phase); {
	case asked < reached:
		return string(Completed)
	case asked > reached:
		return "pending"
	default:
		return string(s.Status)
	}
}

// EstimatedDuration is the range known before the site is: from a small site's time to the budget.
func (s Scan) EstimatedDuration() string {
	if seconds := s.Limits.MaxDurationSeconds; seconds < 120 {
		return fmt.Sprintf("%d-%d seconds", seconds/10, seconds)
	}
	minutes := (s.Limits.MaxDurationSeconds + 59) / 60
	return fmt.Sprintf("%d-%d minutes", max(1, minutes/24), minutes)
}

// EstimatedCompletion extrapolates a running scan's pace, within its budget. It is nil for any other.
func (s Scan) EstimatedCompletion(now time.Time) *time.Time {
	if s.Status != Running {
		return nil
	}
	// Until a phase has shown its pace, the size of the surface and the permitted rate stand in.
	const requestsPerEndpoint, enoughToJudge = 40, 0.03
	inPhase := s.Run.Elapsed - s.Run.PhaseBegan
	left := time.Duration(max(10, s.Work.EndpointsDiscovered)*requestsPerEndpoint) * time.Second / time.Duration(max(1,
		s.Limits.RequestsPerSecond))
	switch done := s.Work.PhaseDone; {
	case s.Phase != spec.Reconnaissance && done >= enoughToJudge:
		left = time.Duration(float64(inPhase) * (1 - done) / done)
	case s.Phase == spec.Validation:
		left /= requestsPerEndpoint
	}
	budget := time.Duration(s.Limits.MaxDurationSeconds)*time.Second - s.Run.Elapsed
	return new(now.Add(max(0, min(left, budget))).Truncate(time.Second).Add(time.Second))
}

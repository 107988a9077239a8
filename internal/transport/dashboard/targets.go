package dashboard

import (
	"assay/internal/domain/target"
	"assay/internal/scanmodel/spec"
)

const targetsPath = "/settings/targets"

func targetAddress(id string) string { return targetsPath + "/" + id }

func listTargets(c *call) (reply, error) {
	list, err := c.Targets.List(c.ctx, c.caller, c.window())
	return show("targets", "Targets", list), err
}

func createTarget(c *call) (reply, error) {
	made, err := c.Targets.Create(c.ctx, c.caller,
		target.Request{Host: c.posted("host"), Environment: target.Environment(c.posted("environment"))})
	return done(targetAddress(made.ID), "created"), err
}

func showTarget(c *call) (reply, error) {
	found, err := c.Targets.Get(c.ctx, c.caller, c.path("id"))
	return show("target", found.Name(), found), err
}

func verifyTarget(c *call) (reply, error) {
	verified, err := c.Targets.Verify(c.ctx, c.caller, c.path("id"))
	return done(targetAddress(verified.ID), "verified"), err
}

// setTargetEnvironment has a form of its own, or the old ceilings would be posted with it and undo its reset.
func setTargetEnvironment(c *call) (reply, error) {
	return updateTarget(c, target.Change{Environment: target.Environment(c.posted("environment"))})
}

func setTargetCeilings(c *call) (reply, error) {
	rate, err := c.number("ceilings.requests_per_second")
	if err != nil {
		return nil, err
	}
	return updateTarget(c, target.Change{Ceilings: target.CeilingsChange{
		Writes: spec.Writes(c.posted("ceilings.writes")), RequestsPerSecond: &rate,
		Exclude: c.lines("ceilings.exclude"), AllowModel: new(c.ticked("ceilings.allow_model")),
	}})
}

func updateTarget(c *call, change target.Change) (reply, error) {
	changed, err := c.Targets.Update(c.ctx, c.caller, c.path("id"), change)
	return done(targetAddress(changed.ID), "saved"), err
}

func deleteTarget(c *call) (reply, error) {
	return done(targetsPath, "deleted"), c.Targets.Delete(c.ctx, c.caller, c.path("id"))
}

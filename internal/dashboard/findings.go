package dashboard

func findingRoutes() []route { return nil }

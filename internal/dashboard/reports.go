package dashboard

func reportRoutes() []route { return nil }

package dashboard

func overviewRoutes() []route { return nil }

package dashboard

func settingsRoutes() []route { return nil }

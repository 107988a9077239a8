package dashboard

func scanRoutes() []route { return nil }
